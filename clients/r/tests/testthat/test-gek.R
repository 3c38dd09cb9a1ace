# These need the gek command, and a service at GEK_TEST_URL with GEK_TEST_TOKEN. Both have the
# starter, and the corpus `tagged` with the norms `made`. tests/test_r.py of gek sets that up.
skip_if(!nzchar(Sys.getenv("GEK_TEST_URL")), "no service")

lab <- gek_connect(Sys.getenv("GEK_TEST_URL"), Sys.getenv("GEK_TEST_TOKEN"))
both <- function(f, ...) {
  local <- suppressMessages(f(...))
  expect_identical(suppressMessages(f(..., connection = lab)), local)
  local
}
items <- data.frame(
  subject = factor(c("author", "fianc\u00e9e", NA), c("unused", "fianc\u00e9e", "author")),
  verb = c("wrote", "visited", "wrote"),
  object = c("book", iconv("caf\u00e9", "UTF-8", "latin1"), "NA"),
  rt = c(0.1 + 0.2, NA, Inf),
  day = as.Date("2020-01-01") + 0:2,
  row.names = c("c", "a", "b")
)

test_that("factors, NA, UTF-8 and row names survive", {
  scored <- both(gek_semcomp, items, model = "adaptive", k = 10)
  expect_identical(scored[names(items)], items)
  expect_identical(scored$subject_lemma, c("author", "fianc\u00e9e", NA))
  expect_identical(scored$object_lemma, c("book", "caf\u00e9", NA))
  expect_identical(is.na(scored$scw), c(FALSE, FALSE, TRUE))
  expect_identical(scored$k, rep(10L, 3))
})

test_that("a column has its type with no rows, or with no scores", {
  for (rows in list(integer(), 3)) {
    scored <- both(gek_covert_event, items[rows, ])
    expect_identical(nrow(scored), length(rows))
    types <- vapply(scored[c("scw", "covert_event", "coerced", "ranking")], typeof, "")
    expect_identical(unname(types), c("double", "character", "logical", "list"))
  }
})

test_that("several columns become conditions, and a list column candidates", {
  wide <- data.frame(NP = "author", a = "wrote", b = "began", object = "book")
  long <- both(gek_semcomp, wide, column = list(subject = "NP", verb = c("a", "b")))
  expect_identical(long$verb_lemma, c("write", "begin"))
  wide$candidates <- list(c("read", "write"))
  covert <- both(gek_covert_event, wide, column = c(subject = "NP", verb = "b"), explain = TRUE)
  expect_identical(covert$ranking[[1]][[2]]$verb, "read")
})

test_that("the other questions answer", {
  fit <- both(gek_thematic_fit, data.frame(noun = c("book", "onion"), role = "patient", verb = "write"))
  expect_gt(fit$fit[1], fit$fit[2])
  expect_identical(both(gek_comprehend, data.frame(words = "agent=chef verb=cut"))$position, 1:2)
  expect_identical(both(gek_suggest, data.frame(verb = "cook", role = "patient"), pairs = 2)$pair, 1:2)
  word <- both(gek_polarity, data.frame(word = "\u00fcbervax"), kb = "tagged", norms = "made")
  pairs <- both(gek_shift, prefix = "\u00fcber", pos = "verb", kb = "tagged", norms = "made")
  expect_identical(pairs$valence_derived[1], word$valence)
})

test_that("a file is read, and an evaluation writes its report", {
  path <- tempfile(fileext = ".csv")
  writeLines(c("verb;noun;role;rating", paste0("write;", c("book;", "poem;", "onion;"), "patient;", 3:1, ",5")), path)
  expect_identical(both(gek_thematic_fit, path)$rating, c(3.5, 2.5, 1.5))
  results <- both(gek_evaluate, path, output = folder <- tempfile())
  expect_identical(results$n, 3L)
  expect_true(file.exists(file.path(folder, "report.html")))
})

test_that("look-ups give data frames", {
  expect_identical(both(gek_fillers, "write", limit = 1)$lemma, "book")
  expect_identical(both(gek_events, c("book", "author"), with = "head:write", limit = 1e2)$head[1], "write")
  expect_true("caf\u00e9" %in% both(gek_lexemes, "caf\u00e9")$lemma)
  expect_identical(nrow(both(gek_neighbours, "--help; $(echo x)'")), 0L)
  expect_message(gek_fillers("wirte"), "did you mean 'write'")
  expect_match(both(gek_cite, model = "adaptive"), "@inproceedings")
})

test_that("errors name the parameter as a keyword, and never show the token", {
  for (connection in list(NULL, lab)) {
    expect_error(gek_semcomp(items[-2], connection = connection), '`column="verb=HEADER"`')
    expect_error(gek_semcomp(items, k = 0, connection = connection), "^`k`")
  }
  expect_error(gek_semcomp(items, "adaptive"), "Name each parameter")
  expect_error(gek_cite(connection = gek_connect(lab$url, "wrong")), "token")
  expect_false(grepl(lab$token, capture.output(print(lab))))
})
