"""Published methods, trained on our data and scored beside the product."""
