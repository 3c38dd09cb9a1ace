\name{gek_events}
\alias{gek_events}
\alias{gek_examples}
\alias{gek_compare}
\alias{gek_fillers}
\alias{gek_neighbours}
\alias{gek_lexemes}
\alias{gek_cite}
\title{Look Up Events and Words}
\description{
The events that words activate, an event's corpus sentences, a role's fillers, two words' fillers side by side,
a word's neighbours, the vocabulary, and what to cite.
}
\usage{
gek_events(cue, ..., connection = getOption("gek.connection"))
gek_examples(with, ..., connection = getOption("gek.connection"))
gek_compare(first, second, ..., connection = getOption("gek.connection"))
gek_fillers(word, ..., connection = getOption("gek.connection"))
gek_neighbours(word, ..., connection = getOption("gek.connection"))
gek_lexemes(prefix = "", ..., connection = getOption("gek.connection"))
gek_cite(kb = NULL, ..., connection = getOption("gek.connection"))
}
\arguments{
  \item{cue}{One or more words.}
  \item{with}{The participants, such as \code{c("head:write", "dobj:book")}.}
  \item{first, second}{Two verbs, or two nouns.}
  \item{word}{A word.}
  \item{prefix}{The start of the lemmas.}
  \item{kb}{A knowledge base; by default, the default one.}
  \item{\dots}{Parameters, such as \code{role = "agent"} or \code{limit = 100}.}
  \item{connection}{From \code{\link{gek_connect}}; \code{NULL} runs the \command{gek} command.}
}
\value{
A data frame, with no rows for an unknown word. \code{gek_cite} gives a string.
}
\examples{
\dontrun{
gek_fillers("write", role = "agent")
cat(gek_cite())
}
}
