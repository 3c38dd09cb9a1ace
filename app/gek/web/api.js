SwaggerUIBundle({
  url: "/openapi.json",
  domNode: document.body.appendChild(document.createElement("main")),
  tryItOutEnabled: true,
  validatorUrl: null,
});
