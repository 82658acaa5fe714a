# Prints C50's mean accuracy and size for each kind of model.
table <- read.csv(commandArgs(trailingOnly = TRUE)[1], stringsAsFactors = TRUE)
repeats <- table[startsWith(names(table), "repeat")]
X <- table[startsWith(names(table), "x")]
options <- list(
  tree = list(), rules = list(rules = TRUE), boosted = list(trials = 10),
  winnowed = list(control = C50::C5.0Control(winnow = TRUE))
)

score <- function(test, option) {
  model <- do.call(function(...) C50::C5.0(X[!test, ], table$y[!test], ...), option)
  c(mean(predict(model, X[test, ]) == table$y[test]), sum(model$size))
}
results <- lapply(options, function(option) {
  scores <- do.call(cbind, lapply(repeats, function(fold) sapply(0:4, function(k) score(fold == k, option))))
  # C50 reports no size for a fit in which it gives up boosting.
  list(accuracy = mean(scores[1, ]), size = mean(scores[2, ], na.rm = TRUE))
})
cat(jsonlite::toJSON(results, auto_unbox = TRUE, digits = 6))
