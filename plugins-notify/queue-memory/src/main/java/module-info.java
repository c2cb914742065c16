/** A queue plugin that is a bounded ring on the heap. */
module dev.belfry.queue.memory {
  requires dev.belfry.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.spi.queue.QueuePlugin with
      dev.belfry.queue.memory.MemoryQueuePlugin;
}
