\name{gek_semcomp}
\alias{gek_semcomp}
\alias{gek_thematic_fit}
\alias{gek_covert_event}
\alias{gek_comprehend}
\alias{gek_predictors}
\alias{gek_suggest}
\alias{gek_polarity}
\alias{gek_shift}
\alias{gek_evaluate}
\title{Score a Data Frame of Stimuli}
\description{
Each function asks the question of its name. gek's reference lists the columns that each reads
and adds, and \command{gek semcomp --help} its parameters.
}
\usage{
gek_semcomp(data = NULL, ..., connection = getOption("gek.connection"))
gek_thematic_fit(data = NULL, ..., connection = getOption("gek.connection"))
gek_covert_event(data = NULL, ..., connection = getOption("gek.connection"))
gek_comprehend(data = NULL, ..., connection = getOption("gek.connection"))
gek_predictors(data = NULL, ..., connection = getOption("gek.connection"))
gek_suggest(data = NULL, ..., connection = getOption("gek.connection"))
gek_polarity(data = NULL, ..., connection = getOption("gek.connection"))
gek_shift(data = NULL, ..., connection = getOption("gek.connection"))
gek_evaluate(data, ..., output = NULL, connection = getOption("gek.connection"))
}
\arguments{
  \item{data}{A data frame, or the path of a table. \code{NA} is an empty cell.}
  \item{\dots}{Parameters, such as \code{model = "adaptive"}, \code{kb = "news"} or
    \code{column = list(verb = c("high", "low"))}.}
  \item{output}{A folder for the report, its tables and its figures.}
  \item{connection}{From \code{\link{gek_connect}}; \code{NULL} runs the \command{gek} command.}
}
\value{
The data frame with its own columns unchanged and the scores after them. Filter on \code{status}
before you analyse it. \code{gek_evaluate} gives a row for each measure.
}
\examples{
\dontrun{
items <- data.frame(subject = "author", verb = c("wrote", "began"), object = "book")
gek_semcomp(items, model = "adaptive")
}
}
