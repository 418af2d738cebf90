package io.cistern;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;

/** What a program outside its package can see of a type, a line for each thing. */
final class Signatures {
  private Signatures() {}

  static List<String> of(Class<?> type) {
    for (Class<?> outer = type; outer != null; outer = outer.getEnclosingClass()) {
      if (!Modifier.isPublic(outer.getModifiers())) {
        return List.of();
      }
    }
    Stream<String> parents =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Stream.of(type.getGenericInterfaces()))
            .map(Type::getTypeName)
            .map(parent -> "is " + parent);
    return Stream.of(
            Stream.of(type.isInterface() ? "interface" : "class"),
            parents,
            Stream.of(type.getConstructors()).map(Constructor::toGenericString),
            Stream.of(type.getDeclaredFields())
                .filter(field -> Modifier.isPublic(field.getModifiers()))
                .map(Field::toGenericString),
            Stream.of(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isSynthetic())
                .map(Method::toGenericString))
        .flatMap(lines -> lines)
        .map(
            line ->
                type.getName()
                    + ": "
                    + line.replaceAll("\\b(public|final|synchronized) |java\\.lang\\.", "")
                        .replace(type.getName() + ".", ""))
        .filter(line -> !line.matches(".*: (is Object|.* (equals|hashCode|toString)\\(.*)"))
        .toList();
  }
}
