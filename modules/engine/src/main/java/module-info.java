/** The engine. It exports nothing, and is found as a service. */
module dev.belfry.engine {
  requires dev.belfry.spi;
  requires com.google.common;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;
  requires static osgi.core;
}
