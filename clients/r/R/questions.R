# Each function names a question. gek itself checks the parameters and picks the columns.

question <- function(name) {
  function(data = NULL, ..., connection = getOption("gek.connection")) {
    answer <- ask(name, list(...), data, connection)
    if (!is.data.frame(data)) {
      return(as_frame(answer))
    }
    rows <- as.integer(unlist(answer$rows))
    as_frame(answer, if (identical(rows, seq_len(nrow(data)))) data else data[rows, , drop = FALSE])
  }
}

gek_semcomp <- question("semcomp")
gek_thematic_fit <- question("thematic-fit")
gek_covert_event <- question("covert-event")
gek_comprehend <- question("comprehend")
gek_predictors <- question("predictors")
gek_suggest <- question("suggest")
gek_polarity <- question("polarity")
gek_shift <- question("shift")

gek_evaluate <- function(data, ..., output = NULL, connection = getOption("gek.connection")) {
  answer <- ask("evaluate", list(..., report = !is.null(output)), data, connection)
  if (!is.null(output)) {
    dir.create(output, showWarnings = FALSE, recursive = TRUE)
    for (name in names(answer$files)) {
      writeBin(charToRaw(answer$files[[name]]), file.path(output, basename(name)))
    }
    for (name in names(answer$figures)) {
      writeBin(jsonlite::base64_dec(answer$figures[[name]]), file.path(output, basename(name)))
    }
  }
  as_frame(answer)
}

gek_events <- function(cue, ..., connection = getOption("gek.connection")) {
  as_frame(ask("events", list(...), NULL, connection, list(cue = cue)))
}

gek_examples <- function(with, ..., connection = getOption("gek.connection")) {
  as_frame(ask("examples", list(with = with, ...), NULL, connection))
}

gek_compare <- function(first, second, ..., connection = getOption("gek.connection")) {
  as_frame(ask("compare", list(...), NULL, connection, list(first = first, second = second)))
}

gek_fillers <- function(word, ..., connection = getOption("gek.connection")) {
  as_frame(ask("fillers", list(...), NULL, connection, list(word = word)))
}

gek_neighbours <- function(word, ..., connection = getOption("gek.connection")) {
  as_frame(ask("neighbours", list(...), NULL, connection, list(word = word)))
}

gek_lexemes <- function(prefix = "", ..., connection = getOption("gek.connection")) {
  as_frame(ask("lexemes", list(...), NULL, connection, list(prefix = prefix)))
}

gek_cite <- function(kb = NULL, ..., connection = getOption("gek.connection")) {
  if (is.null(connection)) {
    return(sub("\n$", "", run_command(c("kb", "cite"), list(...), list(kb = kb), NULL)))
  }
  jsonlite::parse_json(request(connection, "cite", list(kb = kb, ...), NULL))$citation
}
