/** JSON, YAML and numbers as text, read and written one way throughout. */
package io.cistern.text;
