/** The routes, a class for each subject. {@code openapi.yaml} describes them. */
package io.cistern.server.api;
