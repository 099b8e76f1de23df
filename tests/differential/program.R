# Writes a case to files, runs statscript on it, and reads what it printed.

write_dataset <- function(data, path) {
  # Seventeen digits give statscript the very doubles that R has.
  cells <- lapply(data, function(x) if (is.double(x)) sprintf("%.17g", x) else x)
  writeLines(c(paste(names(data), collapse = ","), do.call(paste, c(unname(cells), sep = ","))), path)
}

run_script <- function(binary, lines, path, format) {
  writeLines(lines, path)
  output <- suppressWarnings(system2(binary, c("--format", format, shQuote(path)),
    stdout = TRUE, stderr = TRUE, env = "RAYON_NUM_THREADS=1"
  ))
  list(output = output, status = max(0, attr(output, "status")))
}

# What is wrong whatever the right answer may be.
signs_of_breakage <- function(run, format) {
  c(
    if (run$status > 1) paste0(format, ": exit status ", run$status, ": ", grep("\\S", tail(run$output, 4), value = TRUE)),
    sprintf("%s: %s", format, grep("\\b(NaN|inf)\\b", run$output, value = TRUE, perl = TRUE))
  )
}

# The results are named by command. Of two with the same command, the later is kept.
run_statscript <- function(binary, case, folder) {
  files <- paste0(names(case$data), ".csv")
  Map(write_dataset, case$data, file.path(folder, files))
  lines <- c(sprintf('load "%s"', rev(files)), case$script)
  json <- run_script(binary, lines, file.path(folder, "case.stat"), "json")
  # Some commands have no report or explanation. That is an ordinary error, which this run ignores.
  text <- run_script(binary, c(lines, "report", "explain"), file.path(folder, "text.stat"), "text")
  run <- list(results = list(), breakage = c(signs_of_breakage(json, "json"), signs_of_breakage(text, "text")))
  for (line in json$output[startsWith(json$output, "{")]) {
    object <- jsonlite::parse_json(line)
    if (is.null(object$error)) run$results[[object$command]] <- object$tables else run$error <- object$error
  }
  run
}
