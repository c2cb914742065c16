package dev.belfry.engine.monitor;

import com.google.common.base.CaseFormat;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.ReflectionException;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import org.jspecify.annotations.Nullable;

/**
 * Shows management data as read-only attributes, in types that a client without Belfry's jars can
 * read. It is dynamic because the figures depend on the plugins and components that are there.
 */
final class ReportBean implements DynamicMBean {
  record Operation(
      String name, String about, List<MBeanParameterInfo> parameters, Predicate<Object[]> action) {}

  private static final List<SimpleType<?>> TYPES =
      List.of(SimpleType.LONG, SimpleType.INTEGER, SimpleType.DOUBLE, SimpleType.BOOLEAN);

  private final String about;
  private final Supplier<Map<String, @Nullable Object>> figures;
  private final Map<String, Supplier<Report>> tables = new TreeMap<>();
  private final List<Operation> operations;

  ReportBean(
      String about,
      Supplier<Map<String, @Nullable Object>> figures,
      Map<String, Supplier<Report>> tables,
      List<Operation> operations) {
    this.about = about;
    this.figures = figures;
    this.operations = operations;
    tables.forEach((name, table) -> this.tables.put(attributeOf(name), table));
  }

  @Override
  public @Nullable Object getAttribute(String name) throws AttributeNotFoundException {
    AttributeList found = getAttributes(new String[] {name});
    if (found.isEmpty()) {
      throw new AttributeNotFoundException("there is no attribute " + name);
    }
    return found.asList().get(0).getValue();
  }

  @Override
  public AttributeList getAttributes(String[] names) {
    Map<String, Object> now = figuresNow();
    AttributeList found = new AttributeList();
    for (String name : names) {
      Supplier<Report> table = tables.get(name);
      Object value = table == null ? now.get(name) : rowsOf(name, plainly(table));
      if (value != null) {
        found.add(new Attribute(name, value));
      }
    }
    return found;
  }

  @Override
  public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
    throw new AttributeNotFoundException("no attribute can be set");
  }

  @Override
  public AttributeList setAttributes(AttributeList attributes) {
    return new AttributeList();
  }

  @Override
  public Object invoke(String name, Object @Nullable [] given, String @Nullable [] signature)
      throws ReflectionException {
    Object[] arguments = given == null ? new Object[0] : given;
    for (Operation operation : operations) {
      if (operation.name().equals(name) && operation.parameters().size() == arguments.length) {
        return plainly(() -> operation.action().test(arguments));
      }
    }
    throw new ReflectionException(new NoSuchMethodException(name));
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    List<MBeanAttributeInfo> attributes = new ArrayList<>();
    figuresNow().forEach((name, value) -> attributes.add(describe(name, value.getClass())));
    tables.keySet().forEach(name -> attributes.add(describe(name, CompositeData[].class)));
    return new MBeanInfo(
        ReportBean.class.getName(),
        about,
        attributes.toArray(MBeanAttributeInfo[]::new),
        null,
        operations.stream()
            .map(operation -> new MBeanOperationInfo(
                operation.name(),
                operation.about(),
                operation.parameters().toArray(MBeanParameterInfo[]::new),
                "boolean",
                MBeanOperationInfo.ACTION))
            .toArray(MBeanOperationInfo[]::new),
        null);
  }

  private Map<String, Object> figuresNow() {
    Map<String, Object> now = new TreeMap<>();
    plainly(figures).forEach((name, value) -> {
      if (value != null) {
        now.putIfAbsent(attributeOf(name), value);
      }
    });
    return now;
  }

  private static CompositeData[] rowsOf(String name, Report report) {
    String[] columns = report.columns().toArray(String[]::new);
    OpenType<?>[] types = IntStream.range(0, columns.length)
        .mapToObj(column -> typeOf(report, column))
        .toArray(OpenType<?>[]::new);
    try {
      CompositeType type = new CompositeType(name, name, columns, columns, types);
      List<CompositeData> rows = new ArrayList<>();
      for (List<@Nullable Object> row : report.rows()) {
        rows.add(new CompositeDataSupport(type, columns, row.toArray()));
      }
      return rows.toArray(CompositeData[]::new);
    } catch (OpenDataException e) {
      throw new IllegalStateException("a column of " + name + " has values of two types", e);
    }
  }

  private static OpenType<?> typeOf(Report report, int column) {
    Object sample = report.rows().stream()
        .map(row -> row.get(column))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse("");
    return TYPES.stream().filter(type -> type.isValue(sample)).findAny().orElse(SimpleType.STRING);
  }

  /** A remote client has no class for Belfry's exception, so the cause is left behind. */
  private static <T> T plainly(Supplier<T> work) {
    try {
      return work.get();
    } catch (BelfryException e) {
      throw new IllegalStateException(e.code() + ": " + e.getMessage());
    }
  }

  private static MBeanAttributeInfo describe(String name, Class<?> type) {
    return new MBeanAttributeInfo(name, type.getName(), name, true, false, false);
  }

  private static String attributeOf(String name) {
    return CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name);
  }
}
