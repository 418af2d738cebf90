/** YAML documents as trees whose nodes know their line, for definitions and tariffs. */
package io.cistern.yaml;
