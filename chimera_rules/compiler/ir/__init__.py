"""The intermediate representation, which every back end starts from."""
