package io.cistern.datastream;

import java.util.List;
import java.util.stream.Stream;

/** The annotations that touched some points, and the flags that they set. */
record AppliedAnnotations(List<AnnotationRef> annotations, List<String> flags) {
  static final AppliedAnnotations NONE = new AppliedAnnotations(List.of(), List.of());

  static AppliedAnnotations of(List<Annotation> annotations) {
    return new AppliedAnnotations(
        annotations.stream().map(Annotation::ref).toList(),
        annotations.stream().flatMap(a -> a.flags().stream()).distinct().toList());
  }

  AppliedAnnotations and(AppliedAnnotations other) {
    if (annotations.isEmpty() || other.annotations.isEmpty()) {
      return annotations.isEmpty() ? other : this;
    }
    return new AppliedAnnotations(union(annotations, other.annotations), union(flags, other.flags));
  }

  private static <T> List<T> union(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
