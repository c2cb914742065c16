/** A queue plugin that caches its newest pages and spills the rest to files. */
module dev.belfry.queue.paged {
  requires dev.belfry.spi;
  requires org.slf4j;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.spi.queue.QueuePlugin with
      dev.belfry.queue.paged.PagedQueuePlugin;
}
