package dev.belfry.spring;

import dev.belfry.api.Belfry;
import dev.belfry.jdbc.BelfryDriver;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Adds listeners, the Java API and its health. The pool is Spring Boot's own. */
@AutoConfiguration
public final class BelfryAutoConfiguration {
  private static final String HEALTH_ENABLED = "management.health.belfry.enabled";

  BelfryAutoConfiguration() {}

  @Bean
  static ListenerMethods belfryListenerMethods(Environment environment) {
    return new ListenerMethods(environment);
  }

  @Bean
  ListeningThread belfryListeningThread(
      ListenerMethods methods, ObjectProvider<DataSource> dataSource) {
    return new ListeningThread(methods, dataSource);
  }

  /** It keeps the engine open while the pool has no connection. */
  @Bean
  @Conditional(InProcess.class)
  @ConditionalOnMissingBean
  Belfry belfry(Environment environment) {
    return BelfryDriver.open(environment.getRequiredProperty(DefaultProperties.URL));
  }

  @Configuration(proxyBeanMethods = false)
  @Conditional(InProcess.class)
  @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
  @ConditionalOnProperty(name = HEALTH_ENABLED, matchIfMissing = true)
  static final class HealthInBoot4 {
    @Bean
    @ConditionalOnMissingBean(name = "belfryHealthIndicator")
    org.springframework.boot.health.contributor.HealthIndicator belfryHealthIndicator(
        Belfry belfry, ListeningThread listening) {
      return () -> {
        HealthReport report = HealthReport.of(belfry, listening);
        return org.springframework.boot.health.contributor.Health.status(report.status())
            .withDetails(report.details())
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @Conditional(InProcess.class)
  @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
  @ConditionalOnProperty(name = HEALTH_ENABLED, matchIfMissing = true)
  static final class HealthInBoot3 {
    @Bean
    @ConditionalOnMissingBean(name = "belfryHealthIndicator")
    org.springframework.boot.actuate.health.HealthIndicator belfryHealthIndicator(
        Belfry belfry, ListeningThread listening) {
      return () -> {
        HealthReport report = HealthReport.of(belfry, listening);
        return org.springframework.boot.actuate.health.Health.status(report.status())
            .withDetails(report.details())
            .build();
      };
    }
  }

  /** Whether the application's database is an engine in this process. */
  static final class InProcess implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return DefaultProperties.hasUrl(context.getEnvironment(), DefaultProperties.PREFIX);
    }
  }
}
