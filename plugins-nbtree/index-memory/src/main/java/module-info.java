/** An index plugin that keeps its trees on the heap and checkpoints them whole. */
module dev.belfry.index.memory {
  requires dev.belfry.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.spi.index.IndexPlugin with
      dev.belfry.index.memory.MemoryIndexPlugin;
}
