package dev.belfry.promises;

import static java.util.stream.Collectors.joining;
import static javax.lang.model.element.Modifier.ABSTRACT;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PROTECTED;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.SEALED;
import static javax.lang.model.element.Modifier.STATIC;

import com.sun.source.util.JavacTask;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Parameterizable;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.ToolProvider;

/**
 * What the compiler shows of some packages, as lines of {@code TYPE: FACT}. Each fact has a line of
 * its own, so that a compatible change only adds lines.
 */
final class Signatures {
  /** Marks a method that those who implement the type must write. */
  static final String OBLIGATION = ": must implement ";

  private final Elements elements;
  private final SortedSet<String> lines = new TreeSet<>();

  private Signatures(String classPath) {
    List<String> options = List.of("-proc:none", "-classpath", classPath);
    JavacTask task = (JavacTask)
        ToolProvider.getSystemJavaCompiler().getTask(null, null, null, options, null, null);
    elements = task.getElements();
  }

  static SortedSet<String> of(String classPath, List<String> packages) {
    Signatures signatures = new Signatures(classPath);
    for (String name : packages) {
      Element found = Objects.requireNonNull(
          signatures.elements.getPackageElement(name), name + " is not on the class path");
      ElementFilter.typesIn(found.getEnclosedElements()).forEach(signatures::addType);
    }
    return signatures.lines;
  }

  /** The lines that show a break: those that are gone, and new duties for an old type's users. */
  static List<String> breaks(Set<String> before, Set<String> now) {
    List<String> oldTypes = before.stream().map(Signatures::typeOf).distinct().toList();
    return Stream.concat(
            before.stream()
                .filter(line -> !now.contains(line) && !line.contains(OBLIGATION))
                .map(line -> "gone or changed: " + line),
            now.stream()
                .filter(line -> !before.contains(line) && line.contains(OBLIGATION))
                .filter(line -> oldTypes.contains(typeOf(line)))
                .map(line -> "needs a default: " + line))
        .toList();
  }

  private static String typeOf(String line) {
    return line.substring(0, line.indexOf(':'));
  }

  private void addType(TypeElement type) {
    if (!isVisible(type)) {
      return;
    }
    boolean ours = type.getAnnotationMirrors().stream()
        .anyMatch(annotation -> annotation.toString().endsWith(".ProviderType"));
    boolean plainClass = type.getKind() == ElementKind.CLASS;
    add(
        type,
        (ours ? "@ProviderType " : "")
            + (plainClass ? modifiers(type, PROTECTED, STATIC, ABSTRACT, FINAL) : "")
            + (type.getKind() == ElementKind.ENUM ? "" : modifiers(type, SEALED))
            + type.getKind().name().toLowerCase(Locale.ROOT)
            + " " + typeParameters(type));
    Stream.concat(Stream.of(type.getSuperclass()), type.getInterfaces().stream())
        .map(TypeMirror::toString)
        .filter(name -> !name.equals("none") && !name.equals("java.lang.Object"))
        .forEach(name -> add(type, "is a " + name));
    for (Element member : elements.getAllMembers(type)) {
      TypeElement owner = (TypeElement) member.getEnclosingElement();
      boolean duty = !ours
          && member instanceof ExecutableElement method
          && method.getModifiers().contains(ABSTRACT)
          && method.getDefaultValue() == null;
      if (member instanceof TypeElement nested) {
        if (owner.equals(type)) {
          addType(nested);
        }
      } else if (isVisible(member) && !owner.toString().startsWith("java.")) {
        add(type, describe(member));
      }
      if (duty) {
        add(type, OBLIGATION.substring(2) + call((ExecutableElement) member));
      }
    }
  }

  private String describe(Element member) {
    if (member instanceof ExecutableElement method) {
      boolean constructor = method.getKind() == ElementKind.CONSTRUCTOR;
      boolean extensible = !method.getEnclosingElement().getModifiers().contains(FINAL);
      return call(method)
          + (constructor ? "" : " -> " + method.getReturnType())
          + (method.getThrownTypes().isEmpty() ? "" : " throws " + method.getThrownTypes())
          + " " + modifiers(method, PROTECTED, STATIC)
          + (extensible ? modifiers(method, FINAL) : "")
          + typeParameters(method);
    }
    Object constant = ((VariableElement) member).getConstantValue();
    return member.getSimpleName() + " -> " + member.asType() + " "
        + modifiers(member, PROTECTED, STATIC, FINAL)
        + (constant == null
            ? ""
            : "= " + (constant instanceof String ? "\"" + constant + "\"" : constant));
  }

  private static String call(ExecutableElement method) {
    String parameters = method.getParameters().stream()
        .map(parameter -> parameter.asType().toString())
        .collect(joining(", "));
    return (method.getKind() == ElementKind.CONSTRUCTOR ? "new" : method.getSimpleName()) + "("
        + parameters + ")";
  }

  private static String typeParameters(Parameterizable generic) {
    return generic.getTypeParameters().isEmpty()
        ? ""
        : generic.getTypeParameters().stream()
            .map(parameter -> parameter + " extends " + parameter.getBounds())
            .collect(joining(", ", "<", ">"));
  }

  private static String modifiers(Element element, Modifier... relevant) {
    return Stream.of(relevant)
        .filter(element.getModifiers()::contains)
        .map(modifier -> modifier + " ")
        .collect(joining());
  }

  private static boolean isVisible(Element element) {
    return element.getModifiers().contains(PUBLIC) || element.getModifiers().contains(PROTECTED);
  }

  /** Only some compilers show the annotations on types, so those are left out. */
  private void add(TypeElement type, String fact) {
    String plain = fact.replaceAll(
            " ?@org\\.jspecify[\\w.]+ (?=\\[|\\.\\.\\.)|@org\\.jspecify[\\w.]+ ", "")
        .replace(" extends java.lang.Object", "")
        .replaceAll("\\b(java\\.lang|dev\\.belfry\\.api)\\.(?=[A-Z])", "");
    lines.add(type.getQualifiedName() + ": " + plain.strip());
  }
}
