/** A contract suite for each plug point, and a simulated disk. */
module dev.belfry.testkit {
  requires transitive dev.belfry.spi;
  requires transitive org.junit.jupiter.api;
  requires org.assertj.core;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.testkit;

  // JUnit calls the suites' tests, whose names are no part of the API.
  opens dev.belfry.testkit;
}
