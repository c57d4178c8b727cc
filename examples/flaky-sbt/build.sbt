name := "flaky-sbt"
scalaVersion := "2.13.17"

libraryDependencies ++= Seq(
  "com.typesafe.akka" %% "akka-actor" % "2.6.21",
  "com.typesafe.akka" %% "akka-testkit" % "2.6.21" % Test,
  "org.scalatest" %% "scalatest" % "3.2.19" % Test)
