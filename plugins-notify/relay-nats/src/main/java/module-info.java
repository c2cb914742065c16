/** Shares channels among Belfry nodes, through NATS. */
module dev.belfry.relay {
  requires transitive dev.belfry.api;
  requires com.google.common;
  requires io.nats.jnats;
  requires org.bouncycastle.lts.prov;
  requires org.slf4j;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;
  requires static osgi.annotation;
  requires static osgi.core;

  exports dev.belfry.relay;
}
