# Writes mlbench's classification tables to a folder, as CSV with the label last.
library(mlbench)
folder <- commandArgs(trailingOnly = TRUE)[1]
labels <- c(
  BreastCancer = "Class", DNA = "Class", Glass = "Type", HouseVotes84 = "Class", Ionosphere = "Class",
  LetterRecognition = "lettr", PimaIndiansDiabetes2 = "diabetes", Satellite = "classes",
  Sonar = "Class", Soybean = "Class", Vehicle = "Class", Vowel = "Class", Zoo = "type"
)
for (name in names(labels)) {
  table <- get(data(list = name))
  table$Id <- NULL
  y <- table[[labels[name]]]
  table[[labels[name]]] <- NULL
  # A letter in front makes every reader take a level for a name, and not for a number.
  table[] <- lapply(table, function(x) if (is.numeric(x)) x else ifelse(is.na(x), NA, paste0("v", x)))
  table <- table[sapply(table, function(x) length(unique(na.omit(x))) > 1)]
  names(table) <- paste0("x", seq_along(table))
  table$y <- sprintf("c%02d", as.integer(factor(y)))
  write.csv(table, file.path(folder, paste0(name, ".csv")), row.names = FALSE)
}
cat(jsonlite::toJSON(names(labels)))
