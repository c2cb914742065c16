package dev.belfry.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.core.env.Environment;
import org.springframework.util.ReflectionUtils;

/** The methods that are marked as a {@link BelfryListener}, by channel. Thread-safe. */
final class ListenerMethods implements BeanPostProcessor {
  private static final Logger LOG = LoggerFactory.getLogger(ListenerMethods.class);
  private static final ConversionService CONVERSIONS = DefaultConversionService.getSharedInstance();
  private static final int MAX_CHANNEL_BYTES = 63;

  /** The bean may be a proxy, so that the method's transaction and other advice apply. */
  private record Target(Object bean, Method method) {}

  private final Environment environment;
  private final Map<String, List<Target>> byChannel = new ConcurrentHashMap<>();

  ListenerMethods(Environment environment) {
    this.environment = environment;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    Map<Method, BelfryListener> marked = MethodIntrospector.selectMethods(
        AopProxyUtils.ultimateTargetClass(bean), (MethodIntrospector.MetadataLookup<BelfryListener>)
            method -> AnnotatedElementUtils.findMergedAnnotation(method, BelfryListener.class));
    marked.forEach((method, listener) -> add(bean, method, listener.value()));
    return bean;
  }

  Set<String> channels() {
    return byChannel.keySet();
  }

  void deliver(PGNotification notification) {
    for (Target target : byChannel.getOrDefault(notification.getName(), List.of())) {
      try {
        target.method.invoke(target.bean, argumentsOf(target.method, notification));
      } catch (ReflectiveOperationException | RuntimeException e) {
        LOG.error(
            "{} failed on a notification of \"{}\"",
            target.method,
            notification.getName(),
            e instanceof InvocationTargetException ? e.getCause() : e);
      }
    }
  }

  private void add(Object bean, Method method, String[] channels) {
    Class<?>[] types = method.getParameterTypes();
    if (types.length > 1 || (types.length == 1 && !isFillable(types[0]))) {
      throw new IllegalStateException(method
          + " cannot be a listener: it must take nothing, a PGNotification, or one type that a"
          + " string converts to");
    } else if (channels.length == 0) {
      throw new IllegalStateException(method + " names no channel to listen on");
    }
    Method invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
    ReflectionUtils.makeAccessible(invocable);
    for (String written : channels) {
      String channel = environment.resolveRequiredPlaceholders(written);
      if (channel.isEmpty() || channel.getBytes(UTF_8).length > MAX_CHANNEL_BYTES) {
        throw new IllegalStateException("%s cannot listen on \"%s\": a channel has 1 to %d bytes"
            .formatted(method, channel, MAX_CHANNEL_BYTES));
      }
      byChannel
          .computeIfAbsent(channel, first -> new CopyOnWriteArrayList<>())
          .add(new Target(bean, invocable));
    }
  }

  private static boolean isFillable(Class<?> type) {
    return type == PGNotification.class || CONVERSIONS.canConvert(String.class, type);
  }

  private static Object[] argumentsOf(Method method, PGNotification notification) {
    if (method.getParameterCount() == 0) {
      return new Object[0];
    }
    Class<?> type = method.getParameterTypes()[0];
    return new Object[] {
      type == PGNotification.class
          ? notification
          : CONVERSIONS.convert(notification.getParameter(), type)
    };
  }
}
