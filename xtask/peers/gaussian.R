# gaussian.R given MATRIX EDGES | path MATRIX EDGE_COUNT | bic TABLE COLUMN_COUNT
# Prints the elapsed seconds of the peer's call, and its information in bits or its BIC.

arguments <- commandArgs(trailingOnly = TRUE)
method <- arguments[1]
input_path <- arguments[2]

measure_seconds <- function(expression) system.time(expression)[["elapsed"]]
read_matrix <- function(path) unname(as.matrix(read.csv(path, header = FALSE)))

# Fits the maximum entropy model of `correlations` on the pairs that are TRUE in `adjacency`.
fit_network <- function(correlations, adjacency) {
  absent_pairs <- which(!adjacency & upper.tri(adjacency), arr.ind = TRUE)
  suppressWarnings(
    glasso::glasso(correlations, 0, zero = absent_pairs, thr = 1e-8, penalize.diagonal = FALSE)
  )
}
compute_information_nats <- function(fit) determinant(fit$wi)$modulus[1] / 2

# Namespaces are loaded first, so that loading is not timed.
invisible(loadNamespace("glasso"))
if (method == "given") {
  correlations <- read_matrix(input_path)
  adjacency <- matrix(FALSE, nrow(correlations), nrow(correlations))
  adjacency[as.matrix(read.csv(arguments[3])) + 1] <- TRUE
  seconds <- measure_seconds(fit <- fit_network(correlations, adjacency | t(adjacency)))
  answer <- compute_information_nats(fit) / log(2)
} else if (method == "path") {
  correlations <- read_matrix(input_path)
  min_edge_count <- as.integer(arguments[3])
  is_upper <- upper.tri(correlations)
  penalties <- max(abs(correlations[is_upper])) * (1:100) / 100
  seconds <- measure_seconds(path <- glasso::glassopath(correlations, penalties, trace = 0))
  # Refit the smallest network on the path that has at least `min_edge_count` edges.
  edge_counts <- apply(path$wi, 3, function(precision) sum(precision[is_upper] != 0))
  selected_index <- which.min(ifelse(edge_counts >= min_edge_count, edge_counts, Inf))
  fit <- fit_network(correlations, path$wi[, , selected_index] != 0)
  answer <- compute_information_nats(fit) / log(2)
} else {
  items <- na.omit(read.csv(input_path)[seq_len(as.integer(arguments[3]))])
  sample_count <- nrow(items)
  correlations <- cor(items)
  invisible(loadNamespace("qgraph"))
  seconds <- measure_seconds(
    selection <- qgraph::ggmModSelect(correlations, sample_count, verbose = FALSE)
  )
  adjacency <- selection$graph != 0
  information_nats <- compute_information_nats(fit_network(correlations, adjacency))
  answer <- sum(adjacency) / 2 * log(sample_count) - 2 * sample_count * information_nats
}
cat(sprintf('{"seconds": %g, "answer": %.12g}\n', seconds, answer))
