package dev.belfry.sql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.sql.catalog.RuleDefinition.Check;
import dev.belfry.sql.catalog.RuleDefinition.Computation;
import dev.belfry.sql.catalog.RuleDefinition.ForeignKey;
import dev.belfry.sql.catalog.RuleDefinition.IndexMethod;
import dev.belfry.sql.catalog.RuleDefinition.NotNull;
import dev.belfry.sql.catalog.RuleDefinition.Trigger;
import dev.belfry.sql.syntax.Deferral;
import dev.belfry.sql.syntax.ReferentialAction;
import dev.belfry.sql.syntax.TriggerState;
import dev.belfry.sql.syntax.TriggerTiming;
import dev.belfry.sql.syntax.ValueSource;
import dev.belfry.sql.syntax.WriteKind;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a {@link RuleDefinition}: a letter for its record, and then the components in order.
 *
 * <pre>
 * text, constant of an enum  length (4), UTF-8
 * list, what may be absent   count (4), items
 * expression                 text, list of column numbers (4), list of OIDs (8), {@link FixedNames}
 * </pre>
 */
final class RuleFormat {
  private final ByteArrayDataInput in;

  RuleFormat(ByteArrayDataInput in) {
    this.in = in;
  }

  static byte[] write(RuleDefinition rule) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    partsOf(rule).forEach(part -> write(part, out));
    return out.toByteArray();
  }

  static RuleDefinition read(byte[] contents) {
    return new RuleFormat(ByteStreams.newDataInput(contents)).rule();
  }

  private static List<?> partsOf(RuleDefinition rule) {
    if (rule instanceof Check check) {
      return List.of('c', check.condition(), check.isValid());
    } else if (rule instanceof NotNull notNull) {
      return List.of('n', notNull.column());
    } else if (rule instanceof RuleDefinition.Key key) {
      return List.of('u', key.indexOid(), key.columns(), key.isPrimary(), key.deferral());
    } else if (rule instanceof ForeignKey key) {
      return List.of(
          'f',
          key.columns(),
          key.parentOid(),
          key.parentColumns(),
          key.parentIndexOid(),
          key.matchesFull(),
          key.onUpdate(),
          key.onDelete(),
          key.cleared(),
          key.deferral(),
          key.isValid(),
          key.inChild(),
          key.inParent());
    } else if (rule instanceof Computation computation) {
      return List.of(
          'd',
          computation.column(),
          computation.source(),
          computation.value(),
          computation.guard());
    } else if (rule instanceof RuleDefinition.OfDomain column) {
      return List.of('o', column.column(), column.typeOid());
    } else if (rule instanceof IndexMethod index) {
      return List.of('i', index.method(), index.keys(), index.classes(), listOf(index.condition()));
    }
    Trigger trigger = (Trigger) rule;
    return List.of(
        't',
        trigger.timing(),
        trigger.writes(),
        trigger.updated(),
        trigger.isForRow(),
        trigger.isConstraint(),
        trigger.deferral(),
        listOf(trigger.oldTable()),
        listOf(trigger.newTable()),
        listOf(trigger.condition()),
        trigger.functionOid(),
        trigger.function(),
        trigger.arguments(),
        trigger.state());
  }

  private RuleDefinition rule() {
    return switch (in.readByte()) {
      case 'c' -> new Check(expression(), in.readBoolean());
      case 'n' -> new NotNull(in.readInt());
      case 'u' ->
        new RuleDefinition.Key(
            in.readLong(), numbers(), in.readBoolean(), Deferral.valueOf(text()));
      case 'f' ->
        new ForeignKey(
            numbers(),
            in.readLong(),
            numbers(),
            in.readLong(),
            in.readBoolean(),
            ReferentialAction.valueOf(text()),
            ReferentialAction.valueOf(text()),
            numbers(),
            Deferral.valueOf(text()),
            in.readBoolean(),
            TriggerState.valueOf(text()),
            TriggerState.valueOf(text()));
      case 'd' ->
        new Computation(in.readInt(), ValueSource.valueOf(text()), expression(), in.readInt());
      case 'o' -> new RuleDefinition.OfDomain(in.readInt(), in.readInt());
      case 'i' ->
        new IndexMethod(text(), list(this::expression), list(this::text), optionalExpression());
      default ->
        new Trigger(
            TriggerTiming.valueOf(text()),
            EnumSet.copyOf(list(() -> WriteKind.valueOf(text()))),
            numbers(),
            in.readBoolean(),
            in.readBoolean(),
            Deferral.valueOf(text()),
            optional(this::text),
            optional(this::text),
            optionalExpression(),
            in.readLong(),
            text(),
            list(this::text),
            TriggerState.valueOf(text()));
    };
  }

  static void write(Object part, ByteArrayDataOutput out) {
    if (part instanceof Character letter) {
      out.writeByte(letter);
    } else if (part instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (part instanceof Integer number) {
      out.writeInt(number);
    } else if (part instanceof Long oid) {
      out.writeLong(oid);
    } else if (part instanceof Collection<?> items) {
      out.writeInt(items.size());
      items.forEach(item -> write(item, out));
    } else if (part instanceof StoredExpression expression) {
      List.of(expression.text(), expression.columns(), expression.objects())
          .forEach(one -> write(one, out));
      expression.names().write(out);
    } else {
      byte[] text = part.toString().getBytes(UTF_8);
      out.writeInt(text.length);
      out.write(text);
    }
  }

  private static List<?> listOf(@Nullable Object part) {
    return Stream.ofNullable(part).toList();
  }

  @Nullable
  StoredExpression optionalExpression() {
    return optional(this::expression);
  }

  private StoredExpression expression() {
    return new StoredExpression(text(), numbers(), list(in::readLong), FixedNames.read(in));
  }

  private List<Integer> numbers() {
    return list(in::readInt);
  }

  private String text() {
    byte[] text = new byte[in.readInt()];
    in.readFully(text);
    return new String(text, UTF_8);
  }

  private <T> List<T> list(Supplier<T> item) {
    return Stream.generate(item).limit(in.readInt()).toList();
  }

  private <T> @Nullable T optional(Supplier<T> item) {
    return in.readInt() == 0 ? null : item.get();
  }
}
