/** An index plugin that keeps paged, versioned B-link trees in one file. */
module dev.belfry.nbtree {
  requires dev.belfry.spi;
  requires org.slf4j;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.spi.index.IndexPlugin with
      dev.belfry.nbtree.NbtreePlugin;
}
