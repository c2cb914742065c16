/**
 * The one module that an application requires. It has no code: it passes on the API, and names the
 * engine and the default plugins so that {@code jlink} keeps them.
 */
module dev.belfry {
  requires transitive dev.belfry.api;
  requires dev.belfry.engine;
  requires dev.belfry.nbtree;
  requires dev.belfry.queue.paged;
  requires dev.belfry.registry.channel;
  requires dev.belfry.scan.partition;
}
