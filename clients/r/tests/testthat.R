library(testthat)
library(gek)

test_check("gek")
