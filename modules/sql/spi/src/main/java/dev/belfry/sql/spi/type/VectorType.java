package dev.belfry.sql.spi.type;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** {@code int2vector} and {@code oidvector}: arrays from 0 whose text has spaces and no braces. */
final class VectorType extends ArrayType {
  VectorType(String name, SqlType element, int oid) {
    super(name, element, oid);
  }

  @Override
  public Object parse(String text, int modifier, TextContext context) {
    Elements items = new Elements(this, text.length());
    com.google.common.base.Splitter.on(' ')
        .omitEmptyStrings()
        .split(text)
        .forEach(item -> items.add(element.parse(item, context)));
    return SqlArray.of(items.list, new int[] {items.list.size()}, new int[] {0});
  }

  @Override
  Object load(String text, TextContext context) {
    return parse(text, context);
  }

  @Override
  public String format(Object value, TextContext context) {
    return ((List<?>) value)
        .stream()
            .map(item -> item == null ? "0" : element.format(item, context))
            .collect(joining(" "));
  }

  @Override
  public String spelling(int modifier) {
    return name();
  }
}
