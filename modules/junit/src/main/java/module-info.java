/** Gives each JUnit test a database of its own. */
module dev.belfry.junit {
  requires transitive dev.belfry.jdbc;
  requires transitive org.junit.jupiter.api;
  requires dev.belfry.pgwire;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.junit;

  opens dev.belfry.junit to
      org.junit.platform.commons;
}
