/** A gateway that speaks PostgreSQL's protocol. */
module dev.belfry.pgwire {
  requires transitive dev.belfry.api;
  requires dev.belfry.protocol;
  requires dev.belfry.sql;
  requires com.google.common;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires org.slf4j;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;
  requires static osgi.annotation;
  requires static osgi.core;

  exports dev.belfry.pgwire;
}
