/** Belfry in Spring Boot. */
module dev.belfry.spring {
  requires transitive dev.belfry.jdbc;
  requires org.postgresql.jdbc;
  requires org.slf4j;
  requires spring.aop;
  requires spring.beans;
  requires spring.boot.autoconfigure;
  requires spring.context;
  requires spring.core;
  requires static org.jspecify;
  requires static osgi.annotation;
  requires static spring.boot.actuator;
  requires static spring.boot.health;

  exports dev.belfry.spring;

  opens dev.belfry.spring;
}
