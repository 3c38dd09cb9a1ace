# Data frames as gek's `frame` format, and back.

as_bytes <- function(data) {
  if (is.null(data)) {
    return(raw())
  }
  if (is.character(data) && length(data) == 1) {
    path <- normalizePath(data, mustWork = TRUE)
    return(readBin(path, "raw", file.size(path)))
  }
  if (!is.data.frame(data)) {
    stop("`data` must be a data frame or the path of a file.", call. = FALSE)
  }
  as_text <- function(cells) enc2utf8(as.character(cells))
  columns <- lapply(unname(as.list(data)), function(cells) {
    if (!is.null(dim(cells))) {
      cells <- seq_len(nrow(data)) # A matrix holds no words.
    }
    if (is.list(cells) && !inherits(cells, "POSIXlt")) lapply(unname(cells), as_text) else as_text(cells)
  })
  frame <- list(header = as_text(names(data)), columns = columns)
  charToRaw(enc2utf8(jsonlite::toJSON(frame, na = "null")))
}

# Adds the answer's columns to `frame`, or makes a new one of them.
as_frame <- function(answer, frame = NULL) {
  types <- c(number = "double", integer = "integer", boolean = "logical", text = "character")
  columns <- Map(function(cells, type) {
    if (type == "nested") {
      return(cells)
    }
    cells[lengths(cells) == 0] <- list(NA)
    cells <- unlist(cells)
    is_large <- type == "integer" && any(abs(as.double(cells)) > .Machine$integer.max, na.rm = TRUE)
    as.vector(cells, if (is_large) "double" else types[[type]])
  }, answer$columns, answer$types)
  names(columns) <- unlist(answer$header)
  if (is.null(frame)) {
    frame <- list2DF(columns)
  } else {
    for (name in names(columns)) frame[[name]] <- columns[[name]]
  }
  notes <- c(unlist(answer$notices), answer$summary)
  message(paste(notes[nzchar(notes)], collapse = "\n"))
  frame
}
