/** Boots Apache Felix with Belfry's bundles. It exports nothing. */
module dev.belfry.launcher {
  requires java.logging;
  requires org.apache.felix.framework;
  requires org.osgi.service.cm;
  requires org.slf4j;
  requires static org.jspecify;

  uses org.osgi.framework.launch.FrameworkFactory;
}
