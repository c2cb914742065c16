/** Stages, publishes and delivers notifications. It sees no tree. */
module dev.belfry.notify {
  requires transitive dev.belfry.slots;
  requires com.google.common;
  requires org.slf4j;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.notify to
      dev.belfry.engine;
}
