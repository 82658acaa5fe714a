# Prints the seconds that rpart takes on a table of float64 columns, the last of which is y.
library(rpart)
args <- commandArgs(trailingOnly = TRUE)
table <- as.data.frame(matrix(readBin(args[1], "double", file.size(args[1]) / 8), as.integer(args[2])))
names(table)[ncol(table)] <- "y"
if (args[3] == "classification") table$y <- factor(table$y)
control <- rpart.control(
  cp = 0, minsplit = 2, minbucket = 1, maxcompete = 0, maxsurrogate = 0,
  maxdepth = as.integer(args[4]), xval = as.integer(args[5])
)
cat(system.time(rpart(y ~ ., table, control = control))[["elapsed"]])
