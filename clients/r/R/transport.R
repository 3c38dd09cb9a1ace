# The two ways to gek: its command, and a service.

gek_connect <- function(url, token = NULL) {
  url <- sub("/+$", "", if (grepl("://", url, fixed = TRUE)) url else paste0("http://", url))
  if (!is.null(token) && grepl("[[:cntrl:]]", token <- trimws(token))) {
    stop("`token` holds a control character.", call. = FALSE)
  }
  structure(list(url = url, token = token), class = "gek_connection")
}

print.gek_connection <- function(x, ...) {
  cat("<gek at ", x$url, ">\n", sep = "")
  invisible(x)
}

# `words` is the parameter that a look-up's command takes by position. A question has none.
ask <- function(name, parameters, data, connection, words = NULL) {
  if (length(parameters) && (is.null(names(parameters)) || !all(nzchar(names(parameters))))) {
    stop("Name each parameter, as in model = \"adaptive\".", call. = FALSE)
  }
  parameters$format <- "frame"
  body <- if (is.null(words)) as_bytes(data)
  jsonlite::parse_json(if (is.null(connection)) {
    run_command(name, parameters, c(words, if (length(body)) "-"), body)
  } else {
    request(connection, name, c(words, parameters), body)
  })
}

# A string for each value, named after its parameter. list(verb = c("a", "b")) is verb=a, verb=b.
flatten <- function(parameters) {
  values <- lapply(parameters, function(value) {
    if (is.list(value) || (is.character(value) && !is.null(names(value)))) {
      value <- paste0(rep(names(value), lengths(value)), "=", unlist(value))
    }
    enc2utf8(if (is.numeric(value)) sprintf("%.15g", value) else as.character(value))
  })
  stats::setNames(as.character(unlist(values)), rep(sub("_$", "", names(values)), lengths(values)))
}

utf8 <- function(bytes) {
  text <- rawToChar(bytes)
  Encoding(text) <- "UTF-8"
  text
}

run_command <- function(command, parameters, words, body) {
  program <- Sys.which(path.expand(getOption("gek.command", "gek")))
  if (!nzchar(program)) {
    stop(
      "The gek command was not found. Set options(gek.command = \"PATH/.venv/bin/gek\"), ",
      "or pass connection = gek_connect(url, token).",
      call. = FALSE
    )
  }
  flags <- function(names) sprintf("--%s", gsub("_", "-", names, fixed = TRUE))
  values <- flatten(Filter(Negate(is.logical), parameters))
  arguments <- c(
    command, flags(names(Filter(isTRUE, parameters))), paste0(flags(names(values)), rep("=", length(values)), values),
    "--", enc2utf8(as.character(unlist(words)))
  )
  arguments <- shQuote(arguments)
  Encoding(arguments) <- "unknown" # So that no locale translates them.
  files <- tempfile(c("in", "out", "err"))
  on.exit(unlink(files))
  writeBin(as.raw(body), files[1])
  # R puts the system's libraries first, where another Python's libpython would shadow gek's.
  folders <- strsplit(Sys.getenv("LD_LIBRARY_PATH"), ":", fixed = TRUE)[[1]]
  folders <- paste(folders[!grepl("^(/usr)?/lib", folders) & nzchar(folders)], collapse = ":")
  env <- c("GEK_CALLER=keywords", paste0("LD_LIBRARY_PATH=", shQuote(folders)))
  status <- system2(program, arguments, files[2], files[3], files[1], env = env)
  if (status != 0) {
    reason <- utils::tail(readLines(files[3], encoding = "UTF-8"), 1)
    stop(sub("^gek: (standard input: )?", "", reason), call. = FALSE)
  }
  utf8(readBin(files[2], "raw", file.size(files[2])))
}

request <- function(connection, name, parameters, body) {
  values <- flatten(parameters)
  query <- paste(curl::curl_escape(names(values)), curl::curl_escape(values), sep = "=", collapse = "&")
  handle <- curl::new_handle(followlocation = FALSE, low_speed_time = 0)
  headers <- list("Gek-Caller" = "keywords", "Content-Type" = "application/octet-stream")
  if (!is.null(connection$token)) {
    headers$Authorization <- paste("Bearer", connection$token)
  }
  curl::handle_setheaders(handle, .list = headers)
  if (!is.null(body)) {
    curl::handle_setopt(handle, post = TRUE, postfieldsize = length(body), postfields = body)
  }
  response <- curl::curl_fetch_memory(paste0(connection$url, "/", name, "?", query), handle)
  if (!grepl("json", response$type)) {
    stop("The answer (", response$status_code, ") is not gek's. Check `url`.", call. = FALSE)
  }
  if (response$status_code != 200) {
    stop(jsonlite::parse_json(utf8(response$content))$detail, call. = FALSE)
  }
  utf8(response$content)
}
