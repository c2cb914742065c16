/** Passes notifications to and from OSGi Event Admin. It exports nothing. */
module dev.belfry.events {
  requires dev.belfry.api;
  requires org.slf4j;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;
  requires static org.osgi.service.event;
  requires static osgi.core;
}
