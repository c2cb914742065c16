/** Finds and aggregates the rows of trees, in parallel. It sees no log. */
module dev.belfry.scan {
  requires transitive dev.belfry.spi;
  requires com.google.common;
  requires org.slf4j;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.scan to
      dev.belfry.engine;
}
