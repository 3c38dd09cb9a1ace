\name{gek_connect}
\alias{gek_connect}
\title{Use a Lab's Service}
\description{
With no connection, each call runs the \command{gek} command, which is looked for on the path
or in \code{options(gek.command = )}.
}
\usage{
gek_connect(url, token = NULL)
}
\arguments{
  \item{url}{The address of the service.}
  \item{token}{What \command{gek token} prints there.}
}
\value{
A connection, to pass to any function or to set as \code{options(gek.connection = )}.
}
\examples{
\dontrun{
options(gek.connection = gek_connect("localhost:8000", Sys.getenv("GEK_TOKEN")))
}
}
