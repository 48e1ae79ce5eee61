classNames: [against, for]
