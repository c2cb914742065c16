/** Management pages in the Felix Web Console, with metrics and health. It exports nothing. */
module dev.belfry.console {
  requires dev.belfry.api;
  requires dev.belfry.sql;
  requires com.google.common;
  requires com.google.gson;
  requires jakarta.servlet;
  requires org.slf4j;
  requires static org.apache.felix.webconsole;
  requires static org.jspecify;
  requires static org.osgi.service.cm;
  requires static org.osgi.service.component.annotations;
  requires static org.osgi.service.servlet;
  requires static osgi.annotation;
  requires static osgi.core;
}
