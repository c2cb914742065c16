package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.NUMERIC;

import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Notes what one statement has been handed, from which its {@link Dependencies} follow. */
final class Uses {
  final List<Dependencies.TableUse> tables = new ArrayList<>(1);
  final Set<Dependencies.ObjectUse> objects = new LinkedHashSet<>(0);
  final Set<String> systemRelations = new LinkedHashSet<>(0);
  boolean usesTransaction;
  boolean callsStableRoutine;

  /** Whether something was not found that an extension could have had. */
  boolean missed;

  private final ExtensionLease extensions;
  private final List<LeaseCount> leases = new ArrayList<>(0);
  private final List<Routine> unstable = new ArrayList<>(0);
  private boolean quick = true;

  Uses(ExtensionLease extensions) {
    this.extensions = extensions;
  }

  Dependencies dependencies(long edition, BooleanSupplier hasSamePath) {
    return new Dependencies(
        edition,
        List.copyOf(tables),
        List.copyOf(objects),
        List.copyOf(systemRelations),
        List.copyOf(leases),
        List.copyOf(unstable),
        quick,
        hasSamePath,
        new AtomicReference<>());
  }

  /** A table's rules may call anything, and write any number of rows. */
  void runRules() {
    quick = false;
  }

  void use(Signature signature) {
    signature.parameters().forEach(this::use);
    if (signature instanceof Comparer comparer) {
      comparer.routine().ifPresent(this::use);
    } else if (signature instanceof Routine routine) {
      use(routine.leases());
      use(routine.result());
      if (routine.body() instanceof Routine.Tabular table) {
        table.columns().forEach(column -> use(column.type()));
      }
      if (routine.stored() != null || routine.traits().volatility() != Volatility.IMMUTABLE) {
        unstable.add(routine);
      }
      quick &= routine.traits().quick();
      computeWith(routine.parameters());
      callsStableRoutine |=
          routine.stored() != null && routine.traits().volatility() == Volatility.STABLE;
      usesTransaction |= routine.mayUseTransaction();
    }
  }

  void use(Conversion conversion) {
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
  void computeWith(List<SqlType> types) {
    quick &= types.stream().noneMatch(type -> type.element().orElse(type) == NUMERIC);
  }

  void use(SqlType type) {
    if (!Catalog.isCore(type)) {
      extensions.catalog().leasesOf(type).ifPresent(this::use);
    }
    quick &= !type.namesObjects();
  }

  void use(LeaseCount count) {
    if (!leases.contains(count)) {
      leases.add(count);
    }
  }
}
