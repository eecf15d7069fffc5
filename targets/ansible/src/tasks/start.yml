- name: Prepare
  hosts: localhost
  connection: local
  gather_facts: false
  tasks:
  # Earlier versions may take a value for a template.
  - name: Check the version of Ansible
    ansible.builtin.assert:
      that: ansible_version.full is version('2.19', '>=')
      fail_msg: This playbook needs ansible-core 2.19 or later.
      quiet: true
  - name: Add the host that keeps the books
    ansible.builtin.add_host:
      name: scarpia.control
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
      scarpia_inventory: "{{ groups['all'] }}"
    changed_when: false

- name: Check before anything runs
  hosts: scarpia.control
  gather_facts: false
  vars:
@DATA@
  tasks:
  - name: Read the plan
    ansible.builtin.set_fact:
      scarpia_plan: "{{ scarpia_plan_json | from_json }}"
      scarpia_document: "{{ scarpia_document_json }}"
    no_log: true
  - name: Find the snapshot and the package
    ansible.builtin.set_fact:
      scarpia_snapshot_path: >-
        {{ scarpia_snapshot | default(scarpia_plan.snapshot or playbook_dir ~ '/snapshot.json') | realpath }}
      scarpia_package_path: "{{ scarpia_package | default(scarpia_plan.package or playbook_dir) | realpath }}"
  - name: Look at the snapshot
    ansible.builtin.stat:
      path: "{{ scarpia_snapshot_path }}"
      checksum_algorithm: sha256
      get_mime: false
      get_attributes: false
    register: scarpia_found
  - name: Refuse a plan that is out of date
    ansible.builtin.fail:
      msg: >-
        {{ scarpia_snapshot_path }} is not the snapshot that this plan starts from, and would be lost.
        Plan again with --from and that file, or set scarpia_snapshot to another one.
    when: scarpia_found.stat.size | default(0) > 0 and scarpia_found.stat.checksum | default('') != scarpia_plan.snapshot_digest
  # The files stay, since a later run needs them to delete what this one creates.
  - name: Unpack a CSAR beside the snapshot
    when: scarpia_package_path is file
    block:
    - name: Look at the archive
      ansible.builtin.stat:
        path: "{{ scarpia_package_path }}"
        checksum_algorithm: sha256
      register: scarpia_archive
    - name: Unpack it
      ansible.builtin.command:
        argv:
        - "{{ ansible_playbook_python }}"
        - -c
        - |
          import sys, tarfile, zipfile
          archive, folder = sys.argv[1:]
          if zipfile.is_zipfile(archive):
              zipfile.ZipFile(archive).extractall(folder)
          else:
              tarfile.open(archive).extractall(folder, filter="data")
        - "{{ scarpia_package_path }}"
        - "{{ scarpia_snapshot_path }}.packages/{{ scarpia_archive.stat.checksum[:16] }}"
        expand_argument_vars: false
      register: scarpia_unpacked
    - name: Use its folder
      ansible.builtin.set_fact:
        scarpia_package_path: "{{ scarpia_unpacked.cmd[-1] }}"
  - name: Find the files, the machines and the inputs
    ansible.builtin.set_fact:
      scarpia_paths: >-
        {%- set paths = [] -%}
        {%- for file in scarpia_plan.files -%}
        {%-   set found = [] -%}
        {%-   for package, path in file.places -%}
        {%-     set _ = found.append([package or scarpia_package_path, path] | path_join) -%}
        {%-   endfor -%}
        {%-   set _ = paths.append(found | select('file') | first | default(none)) -%}
        {%- endfor -%}
        {{- paths -}}
      scarpia_machines: >-
        {%- set machines = [] -%}
        {%- set chosen = scarpia_hosts | default({}) -%}
        {%- for chain in scarpia_plan.machines -%}
        {%-   set found = [] -%}
        {%-   for id, template, index in chain -%}
        {%-     set name = chosen.get(id, chosen.get(template, template)) -%}
        {%-     set is_chosen = id in chosen or template in chosen -%}
        {%-     if name in scarpia_inventory or name == 'localhost' -%}
        {%-       set _ = found.append(name) -%}
        {%-     elif groups.get(name) and name not in ['all', 'ungrouped'] -%}
        {%-       set _ = found.append(groups[name][index % groups[name] | length]) -%}
        {%-     elif is_chosen -%}
        {%-       set _ = found.append(none) -%}
        {%-     endif -%}
        {%-   endfor -%}
        {%-   if chain and scarpia_inventory | length == 1 -%}
        {%-     set _ = found.append(scarpia_inventory[0]) -%}
        {%-   endif -%}
        {%-   set _ = found.append('localhost' if chain | length < 2 or not scarpia_inventory else none) -%}
        {%-   set _ = machines.append(found[0]) -%}
        {%- endfor -%}
        {{- machines -}}
      scarpia_given: >-
        {%- set given = {} -%}
        {%- for input in scarpia_plan.inputs -%}
        {%-   set text = lookup('ansible.builtin.env', input.variable, default=false) -%}
        {%-   if input.name in scarpia_inputs | default({}) -%}
        {%-     set _ = given.update({input.name: scarpia_inputs[input.name]}) -%}
        {%-   elif text is string -%}
        {%-     set _ = given.update({input.name: text}) -%}
        {%-   endif -%}
        {%- endfor -%}
        {{- given -}}
    no_log: true
  - name: Read the files
    ansible.builtin.slurp:
      src: "{{ scarpia_paths[item] }}"
    loop: "{{ range(scarpia_paths | length) | list }}"
    when: scarpia_paths[item] is not none and scarpia_plan.files[item].read
    register: scarpia_read
    no_log: true
  - name: Refuse to start without all that the steps need
    ansible.builtin.fail:
      msg: "{{ scarpia_lacks }}"
    when: scarpia_lacks | length > 0
    vars:
      scarpia_lacks: >-
        {%- set lacks = [] -%}
        {%- for file in scarpia_plan.files -%}
        {%-   set path, read = scarpia_paths[loop.index0], scarpia_read.results[loop.index0] -%}
        {%-   if path is none -%}
        {%-     set _ = lacks.append(file.name ~ ' is not in ' ~ scarpia_package_path ~ '. Set scarpia_package to the folder of the template.') -%}
        {%-   elif file.digest and 'content' in read and 'sha256:' ~ read.content | b64decode | hash('sha256') != file.digest -%}
        {%-     set _ = lacks.append(path ~ ' has changed since the plan was made. Plan again.') -%}
        {%-   endif -%}
        {%- endfor -%}
        {%- for chain in scarpia_plan.machines -%}
        {%-   if scarpia_machines[loop.index0] is none -%}
        {%-     set _ = lacks.append('No host for ' ~ chain[0][1] ~ '. Name a host or group of the inventory after ' ~ chain[-1][1] ~ ', or choose one in scarpia_hosts.') -%}
        {%-   endif -%}
        {%- endfor -%}
        {%- for input in scarpia_plan.inputs if input.needed and input.name not in scarpia_given -%}
        {%-   set _ = lacks.append('The input ' ~ input.name ~ ' has no value. Set ' ~ input.variable ~ ', or give it in scarpia_inputs.') -%}
        {%- endfor -%}
        {{- lacks | unique(case_sensitive=true) -}}
  - name: Take the inputs
    block:
    - name: Start the books
      ansible.builtin.set_fact:
        scarpia_books:
          marks: {}
          errors: []
          cells: "{{ scarpia_plan.cells | combine(scarpia_input_cells, {'package': scarpia_package_path}) }}"
        scarpia_contents: "{{ scarpia_read.results | map(attribute='content', default='') | list }}"
      no_log: true
    rescue:
    - name: Refuse an input
      ansible.builtin.fail:
        msg: "{{ ansible_failed_result.msg | regex_replace('^.*scarpia: ', '') }}"
