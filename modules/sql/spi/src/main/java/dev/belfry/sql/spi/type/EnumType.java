package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.TEXT;

import com.google.common.collect.Maps;
import dev.belfry.api.BelfryException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A type whose values are a list of labels, in the order of that list. */
public final class EnumType extends SqlType {
  private final TypeIdentity identity;
  private final List<EnumLabel> labels;
  private final Map<String, EnumLabel> byText;

  /** A type of these labels, whose sort keys rise. */
  public EnumType(TypeIdentity identity, List<EnumLabel> labels) {
    super(identity.name(), EnumLabel.class, identity.oid(), identity.arrayOid());
    this.identity = identity;
    this.labels = List.copyOf(labels);
    this.byText = Maps.uniqueIndex(labels, EnumLabel::text);
  }

  /** Its values, in order. */
  public List<EnumLabel> labels() {
    return labels;
  }

  @Override
  public Category category() {
    return Category.ENUM;
  }

  @Override
  public int size() {
    return Integer.BYTES;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return usable(labelled(text), context);
  }

  /** Fails if a label is so new that a rollback would take it away again, as PostgreSQL does. */
  public EnumLabel usable(EnumLabel label, TextContext context) {
    if (context.names().isUncommitted(definingObject(), label)) {
      throw new BelfryException(
          "55P04",
          "label " + quote(label.text()) + " of " + this + " can be used once it is committed");
    }
    return label;
  }

  @Override
  public String format(Object value, TextContext context) {
    return ((EnumLabel) value).text();
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return labelled((String) TEXT.decode(in));
  }

  @Override
  public byte[] encode(Object value) {
    return TEXT.encode(((EnumLabel) value).text());
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of(Comparator.comparing(value -> ((EnumLabel) value).sortKey()));
  }

  @Override
  public int hash(Object value) {
    return ((EnumLabel) value).text().hashCode();
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return Optional.of((value, key) -> key.numeric(((EnumLabel) value).sortKey()));
  }

  @Override
  public String spelling(int modifier) {
    return identity.spelling();
  }

  @Override
  public long definingObject() {
    return identity.definedBy();
  }

  @Override
  int revision() {
    return identity.revision();
  }

  @Override
  Object load(String text, TextContext context) {
    if (!byText.containsKey(text)) {
      throw alteredMeanwhile();
    }
    return labelled(text);
  }

  private EnumLabel labelled(String text) {
    EnumLabel label = byText.get(text);
    if (label == null) {
      throw invalid(text);
    }
    return label;
  }
}
