package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import com.google.common.collect.Lists;
import dev.belfry.api.Column;
import dev.belfry.api.CustomType;
import dev.belfry.api.Index;
import dev.belfry.api.ReadTransaction;
import dev.belfry.slots.extension.Edition;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.spi.Language;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Looks up one statement's names, in one edition of the extensions and in its transaction's tables,
 * and notes what it hands out. The caller holds the edition's leases meanwhile.
 */
public final class StatementCatalog {
  private final long edition;
  private final Catalog catalog;
  private final Supplier<? extends ReadTransaction> transaction;
  private final List<Dependencies.TableUse> tables = new ArrayList<>(1);
  private final List<LeaseCount> leases = new ArrayList<>(0);
  /** Types are compared by identity, so each anonymous row's is made once. */
  private final Map<List<RowType.Field>, RowType> records = new HashMap<>(0);

  private boolean quick = true;
  private boolean usesTransaction;
  private boolean missed;

  public StatementCatalog(
      Edition<Catalog> edition, Supplier<? extends ReadTransaction> transaction) {
    this.edition = edition.number();
    this.catalog = edition.combined();
    this.transaction = transaction;
  }

  public Dependencies dependencies() {
    return new Dependencies(edition, List.copyOf(tables), List.copyOf(leases), quick);
  }

  /** Whether a routine handed out so far may call the transaction. */
  public boolean routinesUseTransaction() {
    return usesTransaction;
  }

  /** Whether something was not found that an extension could have had. */
  public boolean hasMissed() {
    return missed;
  }

  /** A table's indexes, the primary one first. */
  public List<Index> table(String name, boolean writes) {
    ReadTransaction reader = transaction.get();
    List<Index> indexes = reader.indexes(reader.table(name));
    tables.add(new Dependencies.TableUse(indexes, writes));
    return indexes;
  }

  public Optional<SqlType> type(String name) {
    return noted(catalog.type(name), this::use);
  }

  public Optional<SqlType> type(int oid) {
    return noted(catalog.type(oid), this::use);
  }

  /** A column's type. If its bundle is absent, that is one whose values can only be printed. */
  public SqlType typeOf(Column<?> column) {
    CustomType custom = column.customType().orElse(null);
    return custom == null
        ? Types.of(column)
        : type(custom.oid()).orElseGet(() -> Types.absent(custom));
  }

  /** The type of an anonymous row. */
  public RowType record(List<RowType.Field> fields) {
    return records.computeIfAbsent(List.copyOf(fields), RowType::anonymous);
  }

  public Optional<Language> language(String name) {
    return noted(catalog.language(name), found -> use(found.leases()))
        .map(CatalogBuilder.ProvidedLanguage::language);
  }

  public Optional<Conversion> conversion(SqlType from, SqlType to, SqlCast.Context place) {
    return noted(catalog.conversion(from, to, place), this::use);
  }

  /** The type that values of these types take where they are mixed, if they are of one category. */
  public Optional<SqlType> commonType(List<SqlType> types) {
    return catalog.commonType(types);
  }

  public boolean isTableFunction(String name) {
    return catalog.functions(name).stream().anyMatch(one -> one.body() instanceof Routine.Tabular);
  }

  /** The aggregate of this name that ranks a hypothetical row, if there is one. */
  public Optional<Routine> hypothetical(String name) {
    Optional<Routine> found = catalog.functions(name).stream()
        .filter(one -> one.body() instanceof Routine.Aggregating aggregate
            && aggregate.kind() == SqlAggregate.Kind.HYPOTHETICAL)
        .findAny();
    found.ifPresent(this::use);
    return found;
  }

  public boolean hasOperator(String symbol) {
    missed |= catalog.operators(symbol).isEmpty();
    return !catalog.operators(symbol).isEmpty();
  }

  /**
   * The function, aggregate or table function that a call means. Fails unless there is just one.
   */
  public Routine function(String name, List<SqlType> arguments) {
    return function(name, CallShape.of(arguments));
  }

  /** The same for a call that may name its arguments, or pass an array as VARIADIC. */
  public Routine function(String name, CallShape call) {
    computeWith(call.types());
    List<Candidate> best = new Overloads(catalog, call.types())
        .best(Candidate.among(catalog.functions(name), call));
    return only(Lists.transform(best, Candidate::routine), () -> "function " + call.describe(name));
  }

  /**
   * What a call of a routine runs: one whose parameters and result have actual types.
   *
   * @param given the arguments' types, in the order of the parameters and with the defaults
   * @param spreads whether the last ones are the items of a variadic parameter. Unless the instance
   *     has a parameter for each, it takes them as an array.
   */
  public Routine instantiate(Routine routine, List<SqlType> given, boolean spreads) {
    return Instantiation.of(catalog, routine, given, spreads);
  }

  /** The operator that a use means. Fails unless there is just one. */
  public Routine operator(String symbol, List<SqlType> operands) {
    computeWith(operands);
    return operatorAmong(catalog.operators(symbol), symbol, operands);
  }

  /** The same for one of the six comparisons, which is mostly a {@link Comparer}. */
  public Signature comparison(String symbol, SqlType left, SqlType right) {
    SqlType first = left == UNKNOWN ? (right == UNKNOWN ? TEXT : right) : left;
    Optional<Comparer> exact =
        catalog.comparer(first.base(), (right == UNKNOWN ? first : right).base());
    if (exact.isPresent()) {
      use(exact.get());
      return exact.get();
    }
    return operatorAmong(
        Stream.<Signature>concat(catalog.scalarComparers(), catalog.operators(symbol).stream())
            .toList(),
        symbol,
        List.of(left, right));
  }

  /** Before any other rule, a literal is tried as the type of the other operand. */
  private <S extends Signature> S operatorAmong(
      List<S> overloads, String symbol, List<SqlType> operands) {
    SqlType known =
        operands.get(0) == UNKNOWN ? operands.get(operands.size() - 1) : operands.get(0);
    List<SqlType> assumed =
        operands.stream().map(type -> type == UNKNOWN ? known : type).toList();
    List<S> exact =
        overloads.stream().filter(one -> one.parameters().equals(assumed)).toList();
    return only(
        exact.isEmpty() ? new Overloads(catalog, operands).best(overloads) : exact,
        () -> "operator for "
            + (operands.size() == 1 ? "" : operands.get(0) + " ")
            + symbol + " " + operands.get(operands.size() - 1));
  }

  private <S extends Signature> S only(List<S> best, Supplier<String> call) {
    if (best.isEmpty()) {
      missed = true;
      throw SqlError.UNKNOWN_FUNCTION.because("there is no " + call.get());
    }
    if (best.size() > 1) {
      throw SqlError.AMBIGUOUS_CALL.because("the " + call.get() + " is ambiguous; add a cast");
    }
    use(best.get(0));
    return best.get(0);
  }

  private <T> Optional<T> noted(Optional<T> found, Consumer<T> use) {
    found.ifPresent(use);
    missed |= found.isEmpty();
    return found;
  }

  private void use(Signature signature) {
    signature.parameters().forEach(this::use);
    if (signature instanceof Comparer comparer) {
      comparer.routine().ifPresent(this::use);
    } else if (signature instanceof Routine routine) {
      use(routine.leases());
      use(routine.result());
      if (routine.body() instanceof Routine.Tabular table) {
        table.columns().forEach(column -> use(column.type()));
      }
      quick &= routine.traits().quick();
      computeWith(routine.parameters());
      usesTransaction |= routine.mayUseTransaction();
    }
  }

  private void use(Conversion conversion) {
    if (conversion instanceof Conversion.ByRoutine by) {
      use(by.routine());
    } else if (conversion instanceof Conversion.OfElements elements) {
      use(elements.each());
    } else if (conversion instanceof Conversion.OfFields fields) {
      fields.each().forEach(this::use);
    } else if (conversion instanceof Conversion.ByText text) {
      computeWith(List.of(text.from(), text.to()));
    }
  }

  /** A numeric may have 131,072 digits, and one step on such a number takes milliseconds. */
  private void computeWith(List<SqlType> types) {
    quick &= types.stream().noneMatch(type -> type.element().orElse(type) == NUMERIC);
  }

  private void use(SqlType type) {
    catalog.leasesOf(type).ifPresent(this::use);
  }

  private void use(LeaseCount count) {
    if (!leases.contains(count)) {
      leases.add(count);
    }
  }
}
