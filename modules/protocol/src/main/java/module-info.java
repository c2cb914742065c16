/** PostgreSQL's protocol without a transport, for the gateway and the JDBC driver. */
module dev.belfry.protocol {
  requires dev.belfry.sql;
  requires com.google.common;
  requires org.slf4j;
  requires static org.jspecify;
  requires static osgi.annotation;

  exports dev.belfry.protocol to
      dev.belfry.jdbc,
      dev.belfry.pgwire;
  exports dev.belfry.protocol.message to
      dev.belfry.jdbc,
      dev.belfry.pgwire;
}
