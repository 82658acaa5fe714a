# Prints, for each fold of a table, the accuracy and size of rpart's or C5.0's tree.
args <- commandArgs(trailingOnly = TRUE)
table <- read.csv(args[2], stringsAsFactors = TRUE)
fold <- table$fold
table$fold <- NULL

by_rpart <- function(train, test) {
  set.seed(0)
  control <- rpart::rpart.control(cp = 0, minsplit = 2, minbucket = 1, xval = 10)
  full <- rpart::rpart(y ~ ., train, control = control, na.action = na.pass)
  cp <- as.data.frame(full$cptable)
  lowest <- which.min(cp$xerror)
  chosen <- which(cp$xerror <= cp$xerror[lowest] + cp$xstd[lowest])[1]
  tree <- rpart::prune(full, cp$CP[chosen] * (1 + 1e-9))
  list(accuracy = mean(predict(tree, test, type = "class") == test$y), leaves = sum(tree$frame$var == "<leaf>"))
}

by_c50 <- function(train, test) {
  tree <- C50::C5.0(train[names(train) != "y"], train$y)
  lines <- strsplit(tree$tree, "\n")[[1]]
  counts <- sub('.*freq="([^"]*)".*', "\\1", grep('^type="0".*freq=', lines, value = TRUE))
  sizes <- sapply(strsplit(counts, ","), function(count) sum(as.numeric(count)))
  list(accuracy = mean(predict(tree, test) == test$y), leaves = tree$size, sizes = I(sort(round(sizes[sizes > 0], 2))))
}

score <- list(rpart = by_rpart, c50 = by_c50)[[args[1]]]
results <- lapply(sort(unique(fold)), function(k) score(table[fold != k, ], table[fold == k, ]))
cat(jsonlite::toJSON(results, auto_unbox = TRUE, digits = 6))
