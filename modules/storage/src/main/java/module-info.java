/** Keeps trees durable, and versions of them readable. It sees no queue and no catalog. */
module dev.belfry.storage {
  requires transitive dev.belfry.slots;
  requires com.google.common;
  requires org.slf4j;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.storage.commit to
      dev.belfry.engine;
  exports dev.belfry.storage.directory to
      dev.belfry.engine;
  exports dev.belfry.storage.sort to
      dev.belfry.engine;
  exports dev.belfry.storage.stage to
      dev.belfry.engine;
}
