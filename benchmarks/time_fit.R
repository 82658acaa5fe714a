# Prints the seconds of a first fit by rpart or C50, on a CSV file with the target in the column y.
args <- commandArgs(trailingOnly = TRUE)
library(args[1], character.only = TRUE)
table <- read.csv(args[2], stringsAsFactors = TRUE)
if (args[3] == "classification") table$y <- factor(table$y)
X <- table[names(table) != "y"]

invisible(gc())
start <- Sys.time()
model <- if (args[1] == "C50") {
  C5.0(X, table$y)
} else {
  rpart(y ~ ., table, control = rpart.control(
    cp = 0, minsplit = 2, minbucket = 1, maxcompete = 0, maxsurrogate = 0,
    maxdepth = as.integer(args[4]), xval = as.integer(args[5])
  ))
}
cat(as.numeric(Sys.time() - start, units = "secs"))
