package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.collect.Iterables;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.EnumLabel;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.TypeStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Makes one change of ALTER TYPE. */
final class TypeAlteration {
  private final TypeDefinitions types;
  private final WriteTransaction transaction;
  private final CatalogObject object;

  TypeAlteration(TypeDefinitions types, long oid) {
    this.types = types;
    this.transaction = types.transaction();
    this.object = transaction.lockObject(oid, ObjectLock.CHANGE);
  }

  void make(TypeStatement.Change change) {
    TypeDefinition old = TypeDefinition.of(object);
    boolean ofLabels =
        change instanceof TypeStatement.AddLabel || change instanceof TypeStatement.RenameLabel;
    if (change instanceof TypeStatement.RenameType rename) {
      types.checkNoTable(object.schemaOid(), rename.to());
      revision().make(old, rename.to());
    } else if (old instanceof TypeDefinition.Labels labels && ofLabels) {
      changeLabels(labels, change);
    } else if (old instanceof TypeDefinition.Attributes attributes && !ofLabels) {
      changeAttributes(attributes, change);
    } else {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          quote(object.name()) + " is no " + (ofLabels ? "enum" : "composite type"));
    }
  }

  private void changeLabels(TypeDefinition.Labels old, TypeStatement.Change change) {
    if (!(change instanceof TypeStatement.AddLabel add)) {
      checkNotInRules(((TypeStatement.RenameLabel) change).from());
      List<EnumLabel> renamed = EnumLabels.with(old.labels(), (TypeStatement.RenameLabel) change);
      revision().make(new TypeDefinition.Labels(old.revision(), renamed), object.name());
    } else if (EnumLabels.has(old.labels(), add.label())) {
      types.skipOrFail(
          add.ifAbsent(),
          SqlError.DUPLICATE_OBJECT,
          "label " + quote(add.label()) + " already exists");
    } else {
      List<EnumLabel> labels = EnumLabels.with(old.labels(), add);
      replace(new TypeDefinition.Labels(old.revision(), labels));
      Frame frame = types.frame();
      if (frame
          .session()
          .database()
          .read(committed -> committed.findObject(object.oid()))
          .isPresent()) {
        frame.withholdLabel(
            object.oid(),
            labels.stream()
                .filter(label -> label.text().equals(add.label()))
                .findFirst()
                .orElseThrow());
      }
    }
  }

  /** A rule keeps its expression as text, which would no longer be understood. */
  private void checkNotInRules(String label) {
    Pattern word = Pattern.compile("['{,\"]" + Pattern.quote(label.replace("'", "''")) + "['},\"]");
    TableRule.among(transaction.dependants(object.oid()), transaction).forEach(rule -> {
      if (rule.definition().expressions().stream()
          .anyMatch(stored -> word.matcher(stored.text()).find())) {
        throw SqlError.NOT_SUPPORTED.because("renaming label " + quote(label)
            + " is not supported while a constraint, trigger, index or generated column has it");
      }
    });
  }

  private void changeAttributes(TypeDefinition.Attributes old, TypeStatement.Change change) {
    List<TypeDefinition.Attribute> attributes = new ArrayList<>(old.attributes());
    TypeRevision revision = revision();
    boolean keepsValues = true;
    if (change instanceof TypeStatement.AddAttribute add) {
      TypeDefinition.Attribute added = types.attribute(add, attributes);
      attributes.add(added);
      keepsValues =
          types.catalog().type(added.typeOid()).flatMap(SqlType::keyForm).isPresent();
    } else if (change instanceof TypeStatement.RenameAttribute rename) {
      int at = positionOf(rename.from(), attributes, false);
      TypeDefinitions.checkAttributeFree(rename.to(), attributes);
      TypeDefinition.Attribute renamed = attributes.get(at);
      attributes.set(
          at, new TypeDefinition.Attribute(rename.to(), renamed.typeOid(), renamed.modifier()));
    } else if (change instanceof TypeStatement.RetypeAttribute retype) {
      int at = positionOf(retype.name(), attributes, false);
      revision.checkNotStored();
      attributes.set(
          at,
          types.attribute(new TypeStatement.AddAttribute(retype.name(), retype.type()), List.of()));
    } else if (change instanceof TypeStatement.DropAttribute drop) {
      int at = positionOf(drop.name(), attributes, drop.ifExists());
      if (at < 0) {
        return;
      }
      attributes.remove(at);
      keepsValues = false;
    }
    revision.checkNotWithinItself(attributes);
    TypeDefinition changed = new TypeDefinition.Attributes(old.revision(), attributes);
    if (keepsValues) {
      replace(changed);
    } else {
      revision.make(changed, object.name());
    }
    revision.checkUsable();
  }

  private int positionOf(String name, List<TypeDefinition.Attribute> attributes, boolean mayLack) {
    int at = Iterables.indexOf(attributes, one -> one.name().equals(name));
    if (at < 0) {
      types.skipOrFail(mayLack, SqlError.UNKNOWN_COLUMN, "there is no attribute " + quote(name));
    }
    return at;
  }

  private void replace(TypeDefinition definition) {
    transaction.replace(object.oid(), definition.named(object.schemaOid(), object.name()));
  }

  private TypeRevision revision() {
    return new TypeRevision(types, object);
  }
}
